---
- name: Remove a hadoopbox cluster and all its data
  hosts: masters:workers
  become: true
  gather_facts: false
  any_errors_fatal: true
  vars_prompt:
    - name: hadoopbox_confirm
      prompt: This deletes every HDFS file, Hive table and result on these hosts. Type "delete"
      private: false
      default: keep
  tasks:
    - name: Stop unless the removal was confirmed
      ansible.builtin.assert:
        that: hadoopbox_confirm == "delete"
        fail_msg: Nothing was removed.
        quiet: true

    - name: Remove every service
      ansible.builtin.include_role:
        name: services
        tasks_from: remove
      vars:
        services_kept: []

    - name: Remove the firewall's table
      ansible.builtin.command:
        cmd: /opt/hadoopbox/bin/hadoopbox-firewall --remove
        removes: /opt/hadoopbox/bin/hadoopbox-firewall

    # The data folder may be a mount point, so it is emptied and left.
    - name: Find the data
      ansible.builtin.find:
        paths: /var/lib/hadoopbox
        file_type: any
      register: hadoopbox_data

    - name: Delete the data, the config, the secrets and the software
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: "{{ hadoopbox_data.files | map(attribute='path') | list + hadoopbox_folders }}"
      vars:
        hadoopbox_folders:
          - /etc/hadoopbox
          - /etc/hadoopbox-secrets
          - /var/lib/hadoopbox-app
          - /opt/hadoopbox
          - /opt/hadoopbox-bundles
