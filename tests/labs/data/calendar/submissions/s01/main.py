print("MONTH PRINTER")
days = int(input("Number of days: "))
start = int(input("Starting weekday (0=Sun): "))
print("SU MO TU WE TH FR SA")
line = "   " * start
for day in range(1, days + 1):
    line += f"{day:2} "
    if (start + day) % 7 == 0:
        print(line.rstrip())
        line = ""
if line:
    print(line.rstrip())
print("Have a nice month!")
