---
# Each unit's name, with the folder that exists while it runs as it should: see cluster/vm/units.py.
services_stamps: "{{ preflight_plan.hosts[inventory_hostname].units }}"
services_kept: "{{ services_stamps | list }}"
