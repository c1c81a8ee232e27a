from reviewminer.cli.main import run

run()
