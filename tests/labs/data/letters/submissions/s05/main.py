print("Letter Triangle Maker")
height = int(input("How tall should it be? "))
edge = input("Line it up on the left or the right? ")
print("Here is your triangle:")
for row in range(height):
    if edge == "right":
        print(" " * row, end="")
    for k in range(row + 1):
        print(chr(65 + k), end="")
    print()
