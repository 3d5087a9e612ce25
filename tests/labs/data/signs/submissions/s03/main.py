def grade(mark):
    if mark < 60:
        return "F"
    if mark == 100:
        return "A+"
    letter = "DCBA"[mark // 10 - 6]
    last = mark % 10
    if last > 7:
        return letter + "+"
    if last < 3:
        return letter + "-"
    return letter

mark = int(input("What did you get on the test? "))
print("A score of", mark, "earns the grade", grade(mark) + ".")
