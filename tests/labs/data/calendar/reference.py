# Read the days in a month and its first weekday (0 is Sunday). Print the month as a grid, Sunday first,
# each date under its weekday. The wording and the column width are free.
days = int(input("Days in month: "))
start = int(input("Starting weekday (0=Sun): "))
print("Su Mo Tu We Th Fr Sa")
line = "   " * start
for day in range(1, days + 1):
    line += f"{day:2} "
    if (start + day) % 7 == 0:
        print(line.rstrip())
        line = ""
if line:
    print(line.rstrip())
