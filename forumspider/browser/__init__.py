"""Forums that need scripts: a browser turns whatever leads on into links, and extracts nothing."""
