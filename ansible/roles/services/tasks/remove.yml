---
- name: Find the units that are not wanted
  ansible.builtin.find:
    paths: /etc/systemd/system
    patterns: hadoopbox-*.service
    excludes: "{{ services_kept }}"
  register: services_unwanted

- name: Stop them
  ansible.builtin.systemd_service:
    name: "{{ item | basename }}"
    state: stopped
    enabled: false
  loop: "{{ services_unwanted.files | map(attribute='path') | list }}"

- name: Delete them
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ services_unwanted.files | map(attribute='path') | list }}"
