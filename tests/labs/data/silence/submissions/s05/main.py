print("== Fridge Monitor ==")
temp = float(input("Enter the reading in C: "))
if temp > 5:
    print("Alert: the temperature is too high.")
elif temp < 1:
    print("Alert: the temperature is too low.")
