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

- name: Say what would be started or restarted
  ansible.builtin.debug:
    msg: "{{ services_stale }}"
  changed_when: true
  when: ansible_check_mode and services_stale | length > 0

# Each service waits by itself for those it needs, on whichever host they are.
- name: Start what is stopped and restart what has changed
  ansible.builtin.systemd_service:
    name: "{{ item }}"
    state: restarted
    enabled: true
    daemon_reload: "{{ item == services_stale[0] }}"
  loop: "{{ services_stale }}"
  when: not ansible_check_mode
