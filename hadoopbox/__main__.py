from hadoopbox.main import main

main(prog_name="hadoopbox")
