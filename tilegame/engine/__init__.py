"""The rules of 1010!, written once for the screen, the agents and the trainers."""
