---
- name: Remove the services that this host no longer has
  ansible.builtin.import_tasks: remove.yml

- name: Write the units
  ansible.builtin.copy:
    src: "{{ preflight_plan.hosts[inventory_hostname].folder }}/units/{{ item }}"
    dest: /etc/systemd/system/{{ item }}
    mode: "0644"
  loop: "{{ services_kept }}"

- name: Make the folder in which running services leave their mark
  ansible.builtin.file:
    path: /run/hadoopbox
    state: directory
    mode: "0755"

- name: See which services run as they should
  ansible.builtin.find:
    paths: /run/hadoopbox
    file_type: directory
  register: services_running

# Each service waits by itself for those it needs, on whichever host they are.
- name: Start what is stopped and restart what has changed
  ansible.builtin.systemd_service:
    name: "{{ item }}"
    state: restarted
    enabled: true
    daemon_reload: "{{ ansible_loop.first }}"
  loop: "{{ services_stale }}"
  loop_control:
    extended: true
  vars:
    services_stale: >-
      {{ services_stamps | dict2items
         | rejectattr('value', 'in', services_running.files | map(attribute='path') | list)
         | map(attribute='key') | list }}
  # In a dry run on a bare host the unit is not there to be asked about.
  ignore_errors: "{{ ansible_check_mode }}"
