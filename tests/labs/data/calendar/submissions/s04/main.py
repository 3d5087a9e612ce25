days = int(input("Enter the number of days: "))
start = int(input("Enter the first weekday: "))
cells = [""] * start + [str(d) for d in range(1, days + 1)]
print("Sun\tMon\tTue\tWed\tThu\tFri\tSat")
for i in range(0, len(cells), 7):
    print("\t".join(cells[i:i + 7]))
