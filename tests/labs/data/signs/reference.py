# Read a score and print its grade: A from 90, B from 80, C from 70, D from 60, otherwise F.
# Add + for a last digit of 7 to 9 (and 100) and - for 0 to 2. F has no sign. The wording is free.
score = int(input("Score: "))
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
print(f"Grade: {letter}{sign}")
