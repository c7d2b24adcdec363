"""What the IRC and Discord gateways share."""
