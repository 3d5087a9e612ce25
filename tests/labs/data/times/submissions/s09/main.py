hour = int(input("Hour (0-23): "))
minute = int(input("Minute (0-59): "))
suffix = "AM" if hour < 12 else "PM"
h = hour % 12
if h == 0:
    h = 12
print(f"24-hour time: {hour:02d}:{minute:02d}")
print(f"12-hour time: {h}:{minute:02d} {suffix}")
print("Thank you!")
