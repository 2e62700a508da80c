"""The only code that destroys history: deleting a game, and taking a name out of the site."""
