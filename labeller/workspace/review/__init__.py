"""What an annotator sees and decides, in the screen and on the command line."""
