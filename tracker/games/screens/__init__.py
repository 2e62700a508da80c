"""What each game page shows: a Visit in, a template and its context out."""
