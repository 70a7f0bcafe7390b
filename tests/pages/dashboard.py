from components import frame

frame.show()
