days = int(input("Days in month: "))
start = int(input("Starting weekday (0=Sun): "))
print("Su Mo Tu We Th Fr Sa")
line = "   " * start
for day in range(1, days + 1):
    line += f"{day:2} "
    if (start + day) % 7 == 0:
        print(line)
        line = ""
if line:
    print(line)
