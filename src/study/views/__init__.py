"""What both front ends show, as lines of styled text for a given width and palette."""
