rows = int(input("Rows: "))
side = input("Align (left/right): ")
for i in range(1, rows + 1):
    text = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:i]
    print(text)
