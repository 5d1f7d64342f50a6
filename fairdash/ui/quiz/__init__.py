"""The Quiz page. Its seed, answers and explanations are in the address, so a reload keeps them."""
