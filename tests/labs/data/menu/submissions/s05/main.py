balance = 100.0
print("1=deposit, 2=withdraw, 3=balance, 4=quit")
while True:
    choice = input("> ")
    if choice == "1":
        amount = float(input("How much? "))
        if amount <= 0:
            print("Invalid amount")
        else:
            balance += amount
            print(f"Deposited ${amount:.2f}")
    elif choice == "2":
        amount = float(input("How much? "))
        if amount <= 0:
            print("Invalid amount")
        elif amount > balance:
            print("Not enough money")
        else:
            balance -= amount
            print(f"Withdrew ${amount:.2f}")
    elif choice == "3":
        print(f"{balance:.2f}")
    elif choice == "4":
        break
    else:
        print("Invalid option")
