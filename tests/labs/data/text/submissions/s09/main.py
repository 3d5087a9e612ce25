print("Welcome to Word Games!")
text = input("Type something: ")
fancy = []
for w in text.split():
    fancy.append(w[0].upper() + w[1:].lower())
rest = ""
for ch in text:
    if ch not in "aeiou":
        rest += ch
print("With capitals it is " + " ".join(fancy))
print("Without vowels it is " + rest)
