print("Please enter the temperature.")
temp = float(input())
if temp > 5:
    print("*** Warning ***")
    print("It is too warm")
elif temp < 1:
    print("*** Warning ***")
    print("It is too cold")
