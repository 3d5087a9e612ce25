hour = int(input("hour: "))
minute = int(input("minute: "))
suffix = "AM" if hour < 12 else "PM"
h = hour % 12
if h == 0:
    h = 12
print(f"{h}:{minute:02d}{suffix.lower()}")
