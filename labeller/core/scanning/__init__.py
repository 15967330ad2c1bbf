"""What a text holds, whatever field asks: its phrases, names, addresses, amounts and dates."""
