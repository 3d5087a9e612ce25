temp = float(input())
if temp > 5:
    print("too hot")
elif temp < 1:
    print("too cold")
