rows = int(input("Rows: "))
side = input("Align (left/right): ")
print(f"{rows} rows, aligned {side}:")
for i in range(1, rows + 1):
    text = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:i]
    if side == "right":
        text = " " * (rows - i) + text
    print(text)
