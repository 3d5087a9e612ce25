score = int(input("Enter score: "))
if score >= 90:
    letter = "A"
elif score >= 80:
    letter = "B"
elif score >= 70:
    letter = "C"
elif score >= 60:
    letter = "D"
else:
    letter = "F"
sign = ""
if letter != "F":
    if score == 100 or score % 10 >= 7:
        sign = "+"
    elif score % 10 <= 2:
        sign = "-"
print(letter + sign)
