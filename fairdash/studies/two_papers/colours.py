"""One colour for each metric, grade range and notion, everywhere."""

from fairdash.charts.palette import BLUE, GOLD, GREEN, GREY, ORANGE, RASPBERRY

DISTANCE = ["#fde725", "#5ec962", "#21918c", "#3b528b", "#440154"]
METRIC_COLOURS = {"NDKL": GREEN, "ARP": ORANGE}
GRADE_COLOURS = {"similar": BLUE, "dissimilar": GREY}
NOTION_COLOURS = {"DP": BLUE, "EP": RASPBERRY, "FDP": GREEN, "FNP": GOLD}
