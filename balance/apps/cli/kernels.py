"""Makes JupyterLab's "python3" kernel the Python that has the workbench installed."""

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpec, KernelSpecManager


class OwnKernelFirst(KernelSpecManager):
    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name != NATIVE_KERNEL_NAME:
            return super().get_kernel_spec(kernel_name)
        return KernelSpecManager(kernel_dirs=[]).get_kernel_spec(kernel_name)
