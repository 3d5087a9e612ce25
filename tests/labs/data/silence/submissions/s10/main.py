temp = float(input("Temp: "))
if temp > 5:
    print("The fridge is too warm!")
else:
    print("The fridge is too cold!")
