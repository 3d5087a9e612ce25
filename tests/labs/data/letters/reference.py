# Read a number of rows and a side. Print a triangle whose rows are A, AB, ABC and so on, in capitals
# with no gaps, lined up on that side. The wording around the figure is free.
rows = int(input("Rows: "))
side = input("Align (left/right): ")
for i in range(1, rows + 1):
    text = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:i]
    if side == "right":
        text = " " * (rows - i) + text
    print(text)
