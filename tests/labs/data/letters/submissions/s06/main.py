rows = int(input("Enter the number of rows: "))
side = input("Enter left or right: ")
print()
for i in range(1, rows + 1):
    text = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:i]
    if side == "right":
        text = " " * (rows - i) + text
    print(text)
print()
print("All done!")
