temp = float(input("fridge temperature? "))
if temp > 5:
    print("WARNING - TOO WARM!")
elif temp < 1:
    print("WARNING - TOO COLD!")
