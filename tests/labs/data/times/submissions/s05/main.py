hh = int(input("Enter the hour: "))
mm = int(input("Enter the minutes: "))
if hh > 12:
    half = "PM"
else:
    half = "AM"
clock = hh
if hh > 12:
    clock = hh - 12
if hh == 0:
    clock = 12
print("%02d:%02d is %d:%02d %s" % (hh, mm, clock, mm, half))
