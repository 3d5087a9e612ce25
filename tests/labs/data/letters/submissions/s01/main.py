print("rows?")
rows = int(input())
print("align (left/right)?")
side = input()
for i in range(1, rows + 1):
    text = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:i]
    if side == "right":
        text = " " * (rows - i) + text
    print(text)
