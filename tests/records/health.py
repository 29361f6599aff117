"""Makes exports in the shape of Apple Health's."""

HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE HealthData [
<!ELEMENT HealthData (ExportDate,Me,(Record|Correlation|Workout|ActivitySummary)*)>
<!ATTLIST HealthData locale CDATA #REQUIRED>
]>
<HealthData locale="en_GB">
 <ExportDate value="2027-01-10 09:00:00 +0100"/>
"""
TAIL = "</HealthData>\n"


def record(kind, value, unit="", start="2027-01-09 07:00", end="", source="Scale", more=""):
    family = "Category"
    if unit:
        family = "Quantity"
        more += f' unit="{unit}"'
    dates = f'creationDate="{start}:00 +0100" startDate="{start}:00 +0100" endDate="{end or start}:00 +0100"'
    return f' <Record type="HK{family}TypeIdentifier{kind}" sourceName="{source}"{more} {dates} value="{value}"/>\n'


def export(*elements):
    return HEAD + "".join(elements) + TAIL
