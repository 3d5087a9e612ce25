rows = int(input("Size: "))
side = input("Side: ")
for i in range(1, rows + 1):
    text = "ABCDEFHGIJKLMNOPQRSTUVWXYZ"[:i]
    if side == "right":
        text = " " * (rows - i) + text
    print(text)
print("Bye")
