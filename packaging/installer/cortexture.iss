; The Windows installer. build.py gives it Version and Program, the folder that PyInstaller made.

[Setup]
AppId=Cortexture
AppName=Cortexture
AppVersion={#Version}
AppPublisher=The Cortexture developers
; Installs for one user, under their own profile, so it needs no administrator.
PrivilegesRequired=lowest
DefaultDirName={autopf}\Cortexture
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0
LicenseFile={#Program}\LICENSE
UninstallDisplayIcon={app}\cortexture-window.exe
ChangesAssociations=yes
Compression=lzma2
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: "desktopicon"; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An upgrade must not leave an earlier version's libraries beside the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Program}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Cortexture"; Filename: "{app}\cortexture-window.exe"
Name: "{autodesktop}\Cortexture"; Filename: "{app}\cortexture-window.exe"; Tasks: desktopicon

[Registry]
; Offered under "Open with". The user's usual viewer stays the default.
Root: HKA; Subkey: "Software\Classes\Cortexture.Scan"; ValueType: string; ValueData: "Medical image"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Cortexture.Scan\shell\open\command"; ValueType: string; ValueData: """{app}\cortexture-window.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.dcm\OpenWithProgids"; ValueType: string; ValueName: "Cortexture.Scan"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.nii\OpenWithProgids"; ValueType: string; ValueName: "Cortexture.Scan"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.nrrd\OpenWithProgids"; ValueType: string; ValueName: "Cortexture.Scan"; Flags: uninsdeletevalue
; Its own files open with a double click.
Root: HKA; Subkey: "Software\Classes\Cortexture.Work"; ValueType: string; ValueData: "Cortexture file"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Cortexture.Work\shell\open\command"; ValueType: string; ValueData: """{app}\cortexture-window.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.cortexture"; ValueType: string; ValueData: "Cortexture.Work"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\.cxrun"; ValueType: string; ValueData: "Cortexture.Work"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\.cxmodel"; ValueType: string; ValueData: "Cortexture.Work"; Flags: uninsdeletekey

[Run]
Filename: "{app}\cortexture-window.exe"; Description: "{cm:LaunchProgram,Cortexture}"; Flags: nowait postinstall skipifsilent
