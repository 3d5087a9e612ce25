balance = 100.0
while True:
    print("1) Deposit  2) Withdraw  3) Balance  4) Quit")
    choice = input("Choice: ")
    if choice == "1":
        amount = float(input("Amount to deposit: "))
        if amount <= 0:
            print(f"{amount:.2f} is not a positive amount.")
        else:
            balance += amount
            print(f"Deposited ${amount:.2f}")
    elif choice == "2":
        amount = float(input("Amount to withdraw: "))
        if amount <= 0:
            print(f"{amount:.2f} is not a positive amount.")
        elif amount > balance:
            print(f"Cannot withdraw ${amount:.2f}: insufficient funds.")
        else:
            balance -= amount
            print(f"Withdrew ${amount:.2f}")
    elif choice == "3":
        print(f"Balance: ${balance:.2f}")
    elif choice == "4":
        print("Goodbye.")
        break
    else:
        print(f"Unknown choice '{choice}', try again.")
