# The checks of a no-change run, for Ansible. It takes no more facts than it needs.
- hosts: all
  gather_subset: [min]
  vars:
    prefix: "{{ ansible_facts.user_dir }}/conda/envs/gym"
    site: "{{ prefix }}/lib/python3.11/site-packages"
  tasks:
    - shell: >-
        ls /dev/dxg; df -k . /mnt/c; /sbin/ldconfig -p | grep libcuda; /usr/lib/wsl/lib/nvidia-smi;
        ls -l /proc/[0-9]*/exe 2>/dev/null | grep {{ prefix }}; true
      changed_when: false
    - apt: {name: [libtiff6, libx11-6]}
      become: true
    - file: {state: link, path: "{{ item.0 }}", src: "{{ item.1 }}"}
      become: true
      loop:
        - [/usr/local/lib/wslgpu/libcuda.so, /usr/lib/wsl/lib/libcuda.so.1]
        - [/usr/local/bin/nvidia-smi, /usr/lib/wsl/lib/nvidia-smi]
    - lineinfile: {path: /etc/ld.so.conf.d/000-wslgpu.conf, line: /usr/local/lib/wslgpu}
      become: true
    - command: {cmd: "false", creates: ~/conda/bin/conda}
    - lineinfile: {path: ~/.bashrc, line: "# >>> wslgpu >>>"}
    - lineinfile: {path: ~/.conda/environments.txt, line: "{{ prefix }}"}
    - shell: ls -d {{ prefix }}/conda-meta/*.json {{ site }}/*.dist-info; {{ sizes_command }}
      register: packages
      changed_when: false
      failed_when: packages.stdout.split() != lookup('file', expected ~ '/packages').split()
    - file: {state: link, path: "{{ prefix }}/lib/{{ item }}", src: /usr/lib/wsl/lib/libcuda.so.1}
      loop: [libcuda.so, libcuda.so.1]
    - copy: {src: "{{ expected }}/{{ item | basename }}", dest: "{{ item }}"}
      loop:
        - "{{ site }}/_wslgpu_hook.py"
        - "{{ site }}/_wslgpu_hook.pth"
        - "{{ prefix }}/pyvenv.cfg"
        - "{{ prefix }}/.wslgpu/settings.json"
        - ~/.local/share/jupyter/kernels/wslgpu-gym/kernel.json
