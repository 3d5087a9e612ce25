hour = int(input("What is the hour? "))
minute = int(input("And the minutes? "))
suffix = "AM" if hour < 12 else "PM"
h = hour % 12
if h == 0:
    h = 12
print(f"It is {h}:{minute:02d} {suffix}.")
