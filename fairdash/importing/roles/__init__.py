"""Works out what each column is: a rating, a factor, an id, a comment, and so on."""
