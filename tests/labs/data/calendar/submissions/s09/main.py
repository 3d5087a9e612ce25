days = int(input("days? "))
start = int(input("first day? "))
print(" S  M  T  W  T  F  S")
line = "   " * start
for day in range(1, days + 1):
    line += f"{day:2} "
    if (start + day) % 7 == 0:
        print(line.rstrip())
        line = ""
if line:
    print(line.rstrip())
