n = int(input("How many days does the month have? "))
first = int(input("Which day does it start on? (0 for Sunday, 6 for Saturday) "))
print()
print(" Sun Mon Tue Wed Thu Fri Sat")
for i in range(first):
    print("    ", end="")
column = first
for d in range(1, min(n + 1, 31)):
    print("%4d" % d, end="")
    column += 1
    if column == 7:
        print()
        column = 0
print()
