print("Clock Converter")
hour = int(input("Hour (0-23): "))
minute = int(input("Minute (0-59): "))
suffix = "a.m." if hour < 12 else "p.m."
h = hour % 12
if h == 0:
    h = 12
print(f"The time is {h}:{minute:02d} {suffix}")
