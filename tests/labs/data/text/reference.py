# Read a phrase. Print it with each word's first letter a capital and the rest small, then as typed but
# without a, e, i, o and u of either case. The wording is free.
phrase = input("Enter a phrase: ")
words = phrase.split()
title = " ".join(word.capitalize() for word in words)
short = "".join(c for c in phrase if c not in "aeiouAEIOU")
print("Title case:", title)
print("No vowels:", short)
