"""Runs the cells of a sample in IPython, which is Jupyter's kernel. Only what the cells print reaches the output."""

import sys
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics import execution, osm
from traitlets.config import Config

cells = Path(sys.argv[1]).read_text(encoding="utf-8").split("# %%\n")
shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}), ipython_dir=sys.argv[2])
# Jupyter shows these beside the printed text, or not at all.
shell.ast_node_interactivity = "none"
shell.showtraceback = shell.showsyntaxerror = shell.display_pub.clear_output = osm.print = lambda *_, **__: None
shell.displayhook.write_format_data = shell.displayhook.write_output_prompt = lambda *_: None
execution.print = osm.print
sys.path.insert(0, "")
for cell in cells:
    shell.run_cell(cell)
